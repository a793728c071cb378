#include "jolt.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

// This comes before Jolt's other headers.
#include <Jolt/Jolt.h>
//
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

namespace bench {
namespace {

JPH::Vec3 to_jolt(const glm::vec3& p) { return {p.x, p.y, p.z}; }

JPH::RefConst<JPH::Shape> to_jolt(UprightShape shape) {
  if (shape.half_axis == 0) return new JPH::SphereShape(shape.radius);
  return new JPH::CapsuleShape(shape.half_axis, shape.radius);
}

void start_jolt() {
  if (JPH::Factory::sInstance != nullptr) return;
  JPH::RegisterDefaultAllocator();
  JPH::Factory::sInstance = new JPH::Factory;
  JPH::RegisterTypes();
}

/// Hears of every contact, and stores none.
struct Deepest final : JPH::CollideShapeCollector {
  float depth = no_contact;

  void AddHit(const JPH::CollideShapeResult& hit) override {
    depth = std::max(depth, hit.mPenetrationDepth);
  }
};

}  // namespace

struct JoltMesh::Data {
  JPH::RefConst<JPH::Shape> mesh;
};

JoltMesh::JoltMesh(std::span<const footing::Triangle> triangles) : data_(new Data) {
  start_jolt();
  JPH::TriangleList list;
  for (const footing::Triangle& t : triangles)
    list.emplace_back(to_jolt(t.a), to_jolt(t.b), to_jolt(t.c));
  JPH::MeshShapeSettings settings(list);
  settings.mBuildQuality = JPH::MeshShapeSettings::EBuildQuality::FavorRuntimePerformance;
  const JPH::ShapeSettings::ShapeResult result = settings.Create();
  if (result.HasError()) throw std::runtime_error(result.GetError().c_str());
  data_->mesh = result.Get();
}

JoltMesh::~JoltMesh() = default;

void JoltMesh::cast(UprightShape shape, bool shrunken, std::span<const glm::vec3> centers,
                    std::span<const glm::vec3> motions, std::span<float> out) const {
  const JPH::RefConst<JPH::Shape> own = to_jolt(shape);
  JPH::ShapeCastSettings settings;
  settings.SetBackFaceMode(JPH::EBackFaceMode::CollideWithBackFaces);
  settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
  settings.mUseShrunkenShapeAndConvexRadius = shrunken;
  const JPH::ShapeFilter filter;
  const JPH::Vec3 one = JPH::Vec3::sOne();
  for (std::size_t i = 0; i < centers.size(); ++i) {
    const JPH::ShapeCast cast(own, one, JPH::Mat44::sTranslation(to_jolt(centers[i])),
                              to_jolt(motions[i]));
    JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> collector;
    JPH::CollisionDispatch::sCastShapeVsShapeLocalSpace(cast, settings, data_->mesh, one, filter,
                                                        JPH::Mat44::sIdentity(), {}, {}, collector);
    out[i] = collector.HadHit() ? collector.mHit.mFraction : no_contact;
  }
}

void JoltMesh::collide(UprightShape shape, std::span<const glm::vec3> centers,
                       std::span<float> out) const {
  const JPH::RefConst<JPH::Shape> own = to_jolt(shape);
  JPH::CollideShapeSettings settings;
  settings.mBackFaceMode = JPH::EBackFaceMode::CollideWithBackFaces;
  settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
  const JPH::Vec3 one = JPH::Vec3::sOne();
  for (std::size_t i = 0; i < centers.size(); ++i) {
    Deepest collector;
    JPH::CollisionDispatch::sCollideShapeVsShape(
        own, data_->mesh, one, one, JPH::Mat44::sTranslation(to_jolt(centers[i])),
        JPH::Mat44::sIdentity(), {}, {}, settings, collector);
    out[i] = collector.depth;
  }
}

struct JoltCharacters::Data {
  JPH::BroadPhaseLayerInterfaceTable layers{1, 1};
  JPH::ObjectVsBroadPhaseLayerFilter any_layer;
  JPH::ObjectLayerPairFilter any_pair;
  JPH::PhysicsSystem system;
  JPH::TempAllocatorImpl scratch{1 << 20};
  JPH::CharacterVirtual::ExtendedUpdateSettings steps;
  std::vector<JPH::Ref<JPH::CharacterVirtual>> units;
};

JoltCharacters::JoltCharacters(const JoltMesh& mesh, const CharacterShape& shape, float look_ahead,
                               std::span<const glm::vec3> feet)
    : data_(new Data) {
  data_->layers.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
  data_->system.Init(1, 0, 1, 1, data_->layers, data_->any_layer, data_->any_pair);
  data_->system.GetBodyInterface().CreateAndAddBody(
      {mesh.data_->mesh, JPH::RVec3::sZero(), JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0},
      JPH::EActivation::DontActivate);
  data_->system.OptimizeBroadPhase();
  data_->steps.mStickToFloorStepDown = {0, -shape.snap_down, 0};
  data_->steps.mWalkStairsStepUp = {0, shape.step_up, 0};
  JPH::CharacterVirtualSettings settings;
  settings.mShape = to_jolt(UprightShape{shape.radius, shape.height / 2 - shape.radius});
  settings.mShapeOffset = {0, shape.height / 2, 0};
  settings.mSupportingVolume = {JPH::Vec3::sAxisY(), -shape.radius};
  settings.mMaxSlopeAngle = std::atan(shape.max_slope);
  settings.mCharacterPadding = shape.skin;
  settings.mPredictiveContactDistance = look_ahead;
  for (const glm::vec3& place : feet) {
    data_->units.emplace_back(new JPH::CharacterVirtual(&settings, to_jolt(place),
                                                        JPH::Quat::sIdentity(), &data_->system));
  }
}

JoltCharacters::~JoltCharacters() = default;

void JoltCharacters::place(std::span<const glm::vec3> feet) {
  for (std::size_t i = 0; i < feet.size(); ++i) {
    data_->units[i]->SetPosition(to_jolt(feet[i]));
    data_->units[i]->SetLinearVelocity(JPH::Vec3::sZero());
    data_->units[i]->RefreshContacts({}, {}, {}, {}, data_->scratch);
  }
}

void JoltCharacters::update(std::span<const glm::vec3> motions, std::span<glm::vec3> feet) {
  for (std::size_t i = 0; i < feet.size(); ++i) {
    JPH::CharacterVirtual& unit = *data_->units[i];
    const bool stands = unit.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
    const float rise = (stands ? 0 : unit.GetLinearVelocity().GetY()) - gravity * frame_seconds;
    unit.SetLinearVelocity({motions[i].x / frame_seconds, rise, motions[i].z / frame_seconds});
    unit.ExtendedUpdate(frame_seconds, {0, -gravity, 0}, data_->steps, {}, {}, {}, {},
                        data_->scratch);
    const JPH::RVec3 place = unit.GetPosition();
    feet[i] = {place.GetX(), place.GetY(), place.GetZ()};
  }
}

}  // namespace bench
