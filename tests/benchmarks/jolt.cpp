#include "jolt.hpp"

#include <algorithm>
#include <stdexcept>

// This comes before Jolt's other headers.
#include <Jolt/Jolt.h>
//
#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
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

}  // namespace bench
