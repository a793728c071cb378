#include "rigs.hpp"

#include <numeric>
#include <set>

namespace {

template <class T>
using Meshes = std::vector<BasicSkinnedMesh<T>>;

template <class T>
std::vector<glm::dvec3> pose_on(const BasicSkinnedMesh<T>& mesh, const std::vector<Mat4<T>>& worlds,
                                const std::vector<T>& weights) {
  std::vector<Mat4<T>> palette;
  for (const BasicJoint<T>& joint : mesh.joints)
    palette.push_back(worlds[joint.node] * joint.inverse_bind);
  return skin_everything<T>(mesh, {palette, weights});
}

/// Merges, and requires every corner of every triangle to pose where it did.
template <class T>
BasicMergedMesh<T> merge_and_compare(const Meshes<T>& parts, const MergeOptions& options = {}) {
  BasicMergedMesh<T> merged = merge_meshes(parts, options).value();
  REQUIRE(build_skin(merged.mesh));
  Random random(19);
  std::vector<Mat4<T>> worlds(300);
  std::vector<T> weights(merged.mesh.morphs.size());
  for (Mat4<T>& world : worlds) world = random.motion<T>(3) * scaled<T>(1, 1.5, 0.5);
  for (T& weight : weights) weight = random.between<T>(-1, 2);
  const auto together = pose_on(merged.mesh, worlds, weights);
  for (std::size_t p = 0; p < parts.size(); ++p) {
    const BasicMergedPart<T>& part = merged.parts[p];
    std::vector<T> own;
    for (const std::uint32_t morph : part.morphs) own.push_back(weights[morph]);
    const auto alone = pose_on(parts[p], worlds, own);
    double worst = 0;
    for (std::size_t v = 0; v < alone.size(); ++v)
      worst = std::max(worst, glm::distance(alone[v], together[part.first_vertex + v]));
    REQUIRE(worst <= (options.rebake ? skin_tolerance<T> : 0));
    REQUIRE(part.index_count == parts[p].indices.size());
    REQUIRE(
        std::equal(parts[p].indices.begin(), parts[p].indices.end(),
                   merged.mesh.indices.data() + part.first_index,
                   [&part](std::size_t a, std::size_t b) { return a + part.first_vertex == b; }));
  }
  return merged;
}

/// One triangle that hangs evenly on these joints.
template <class T>
BasicSkinnedMesh<T> patch(const std::vector<BasicJoint<T>>& joints) {
  std::vector<std::size_t> all(joints.size());
  std::iota(all.begin(), all.end(), 0);
  const std::vector<Vec3<T>> positions{{1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
  return *make_skinned_mesh(positions, std::vector(3, all),
                            std::vector(3, std::vector(all.size(), 1.0)), std::array{0, 1, 2},
                            joints);
}

}  // namespace

TEMPLATE_TEST_CASE("parts bound in different spaces pose as before", "", float, double) {
  FOOTING_TEST_TYPES;
  const Meshes<T> apart{patch<T>({{5, moved<T>(1)}}),
                        patch<T>({{5, turned<T>(40) * scaled<T>(2, -2, 2)}})};
  CHECK(merge_and_compare(apart).mesh.joints.size() == 2);
  CHECK(merge_and_compare(apart, {.rebake = true}).mesh.joints.size() == 1);

  const Meshes<T> bent{patch<T>({{0, M(1)}, {1, moved<T>(1)}}),
                       patch<T>({{0, M(1)}, {1, moved<T>(1.001)}})};
  CHECK(merge_and_compare(bent).mesh.joints.size() == 3);
  const auto refused = merge_meshes(bent, {.rebake = true});
  CHECK((fails(refused, ErrorCode::not_rebakable, 1) &&
         refused.error().message().starts_with("part 1: joint 1, on node 1,")));

  const Meshes<T> flat{patch<T>({{0, scaled<T>(0, 0, 0)}}), patch<T>({{0, M(1)}})};
  CHECK(merge_and_compare(flat).mesh.joints.size() == 2);
  CHECK(fails(merge_meshes(flat, {.rebake = true}), ErrorCode::not_rebakable, 0));

  // The first two share no node; only the third ties them together.
  const Meshes<T> tied{patch<T>({{0, M(1)}}), patch<T>({{1, moved<T>(4)}}),
                       patch<T>({{0, turned<T>(30)}, {1, M(1)}})};
  CHECK(merge_and_compare(tied, {.rebake = true}).mesh.joints.size() == 2);
}

TEMPLATE_TEST_CASE("morphs are kept, and those of one name become one", "", float, double) {
  FOOTING_TEST_TYPES;
  Meshes<T> parts(2, patch<T>({{}}));
  parts[1].morphs = {{"smile", {V(1), V(2), V(3)}}};
  CHECK(merge_and_compare(parts).mesh.morphs.at(0).offsets ==
        std::vector{V(0), V(0), V(0), V(1), V(2), V(3)});
  parts[0].morphs = {{"", {V(4)}, {0}}, {"smile", {V(5)}, {2}}};
  const BasicMergedMesh<T> joined = merge_and_compare(parts, {.sparse_morphs = true});
  CHECK((joined.mesh.morphs.size() == 2 && joined.mesh.morphs[1].name == "smile"));
  CHECK(joined.mesh.morphs[1].vertices == std::vector<std::uint32_t>{2, 3, 4, 5});
  CHECK(merge_and_compare(parts, {.keep_morphs_apart = true}).mesh.morphs.size() == 3);
  parts[1].morphs.push_back({"", {V(6)}, {1}});
  parts[1].morphs.push_back({"smile", {V(7)}, {1}});
  CHECK(merge_and_compare(parts).mesh.morphs.size() == 4);
}

TEMPLATE_TEST_CASE("what does not fit a GPU type is refused, not wrapped", "", float, double) {
  FOOTING_TEST_TYPES;
  Meshes<T> parts;
  for (std::uint32_t node = 0; node < 300; node += 2)
    parts.push_back(patch<T>({{node}, {node + 1}}));
  const BasicSkinnedMesh<T> many = merge_and_compare(parts).mesh;
  CHECK(fails(pack_influences<std::uint8_t, float>(many), ErrorCode::does_not_fit, 384));
  CHECK(pack_influences<std::uint16_t, float>(many)->joints.back() ==
        std::array<std::uint16_t, 4>{298, 299, 0, 0});
  CHECK(pack_indices<std::uint16_t>(many)->back() == 449);

  const BasicSkinnedMesh<T> large =
      *make_rigid_mesh(std::vector(30000, V(1)), std::array{0, 1, 29999}, {});
  const BasicMergedMesh<T> merged = *merge_meshes(std::array{&large, &large, &large});
  CHECK((merged.parts[2].first_vertex == 60000 && merged.parts[2].first_index == 6));
  CHECK(pack_indices<std::uint32_t>(merged.mesh)->back() == 89999);
  CHECK(fails(pack_indices<std::uint16_t>(merged.mesh), ErrorCode::does_not_fit, 8));
}

TEMPLATE_TEST_CASE("random rigs merge, with every option, and pose as before", "", float, double) {
  FOOTING_TEST_TYPES;
  Random random(20);
  std::vector<M> binds(20);
  for (M& bind : binds) bind = random.motion<T>(2);
  const std::array<std::uint32_t, 4> materials{7, 2, 7, 2};
  for (unsigned bits = 0; bits < 32; ++bits) {
    Meshes<T> parts;
    std::set<std::uint32_t> nodes;
    for (int p = 0; p < 4; ++p) {
      parts.push_back(
          random_rig<T>(random, 3 + random.below(40), 1 + random.below(12), 1 + random.below(8)));
      const M space = p % 2 == 0 ? M(1) : random.motion<T>(2) * scaled<T>(0.5, -1, 2);
      for (BasicJoint<T>& joint : parts.back().joints) {
        joint.node = random.below(20);
        nodes.insert(joint.node);
        joint.inverse_bind = binds[joint.node] * space;
      }
    }
    const MergeOptions options{(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0, (bits & 8) != 0,
                               std::span(materials).first(bits < 16 ? 0 : 4)};
    const BasicMergedMesh<T> merged = merge_and_compare(parts, options);
    REQUIRE(merged.mesh.parts.size() == 12);
    REQUIRE((!options.rebake || merged.mesh.joints.size() <= nodes.size()));
    if (options.materials.empty()) continue;
    REQUIRE((merged.materials.size() == 2 && merged.materials[0].material == 2));
    REQUIRE(merged.materials[1].first_index == parts[1].indices.size() + parts[3].indices.size());
  }
}

TEST_CASE("unused joints can be dropped, nothing merges to nothing, and a bad part is named") {
  SkinnedMesh part = patch<float>({{4}, {5}});
  for (std::size_t v = 0; v < 3; ++v) part.influences[2 * v].weight = 0;
  CHECK(merge_and_compare<float>({part}, {.drop_unused_joints = true}).parts[0].joints ==
        std::vector{dropped_joint, 0U});
  CHECK(merge_meshes(Meshes<float>())->mesh.positions.empty());
  CHECK(merge_and_compare<float>({SkinnedMesh(), part}).mesh.positions.size() == 3);

  const auto second_fails = [&part](ErrorCode code, std::size_t index, auto change) {
    Meshes<float> parts(2, part);
    change(parts[1]);
    const auto merged = merge_meshes(parts);
    return fails(merged, code, index) && merged.error().part == 1U;
  };
  CHECK(second_fails(ErrorCode::missing_joints, 0, [](SkinnedMesh& m) { m.joints.clear(); }));
  CHECK(second_fails(ErrorCode::not_finite, 1,
                     [](SkinnedMesh& m) { m.joints[1].inverse_bind[3].x = infinite<float>; }));
  CHECK(second_fails(ErrorCode::not_finite, 2,
                     [](SkinnedMesh& m) { m.positions[2].y = not_a_number<float>; }));
  CHECK(second_fails(ErrorCode::not_finite, 0,
                     [](SkinnedMesh& m) { m.influences[1].weight = not_a_number<float>; }));
  CHECK(second_fails(ErrorCode::joint_out_of_range, 1,
                     [](SkinnedMesh& m) { m.influences[3].joint = 2; }));
  CHECK(second_fails(ErrorCode::index_out_of_range, 1, [](SkinnedMesh& m) { m.indices[1] = 3; }));
  CHECK(fails(merge_meshes(std::array<const SkinnedMesh*, 2>{&part, nullptr}), ErrorCode::bad_part,
              1));
}

TEST_CASE("joints of another file are matched by name") {
  const SkinnedMesh hat = patch<float>({{1}, {2}});
  const std::array own{"root", "head", "neck"};
  const auto joints =
      match_joints(hat, own, std::vector<std::string>{"neck", "hip", "hip", "head"});
  CHECK((joints->at(0).node == 3 && joints->at(1).node == 0));
  const auto missing = match_joints(hat, own, std::array{"head"});
  CHECK((fails(missing, ErrorCode::name_not_found, 1) &&
         missing.error().message().find("\"neck\"") != std::string::npos));
  CHECK(fails(match_joints(hat, own, std::array{"neck", "head", "head"}), ErrorCode::ambiguous_name,
              0));
  CHECK(
      fails(match_joints(hat, std::array{"", "head", "head"}, own), ErrorCode::ambiguous_name, 1));
}

TEST_CASE("attributes follow their vertices, across a rebake and into an atlas") {
  const MergedMesh merged =
      *merge_meshes(Meshes<float>{patch<float>({{}}), patch<float>({{0, scaled<float>(3, 4, 1)}})},
                    {.rebake = true});
  const std::vector<std::vector<int>> colors{{}, {1, 2, 3}};
  CHECK(*merge_attribute(merged, colors, 9) == std::vector{9, 9, 9, 1, 2, 3});
  CHECK(merge_attribute(merged, std::vector<std::vector<int>>{{}, {1}}).error().part == 1U);
  CHECK(close(merge_normals(merged, std::vector(2, std::vector(3, glm::vec3(1, 1, 0))))->back(),
              {0.8, 0.6, 0}));
  const glm::vec4 tangent =
      merge_tangents(merged, std::vector(2, std::vector(3, glm::vec4(1, 1, 0, -1))))->back();
  CHECK((close(glm::vec3(tangent), {0.6, 0.8, 0}) && tangent.w == -1));

  const std::array<AtlasRect, 2> rects{{{}, {{0.5F, 0}, {0.5F, 0.25F}}}};
  std::vector uvs(2, std::vector(3, glm::vec2(0.5F, 1)));
  uvs[0][0].x = 7;
  CHECK(merge_uvs(merged, uvs, rects)->back() == glm::vec2(0.75F, 0.25F));
  uvs[1][2].x = 7;
  CHECK(fails(merge_uvs(merged, uvs, rects), ErrorCode::does_not_fit, 2));
}

TEST_CASE("packed weights are the heaviest, and sum exactly to one") {
  const std::vector weights(1, std::array{0.05, 0.3, 0.1, 0.25, 0.2, 0.1});
  const SkinnedMesh one =
      *make_skinned_mesh(std::array{glm::vec3(0)}, std::vector(1, std::array{9, 8, 7, 6, 5, 7}),
                         weights, std::vector<int>());
  const auto four = *pack_influences<std::uint8_t, std::uint8_t>(one);
  CHECK(four.joints[0] == std::array<std::uint8_t, 4>{8, 6, 5, 7});
  CHECK(four.weights[0] == std::array<std::uint8_t, 4>{80, 67, 54, 54});
  CHECK(close(four.largest_lost, 0.05));
  CHECK(pack_influences<std::uint8_t, float, 8>(one)->largest_lost == 0);

  Random random(21);
  const auto packed =
      *pack_influences<std::uint16_t, std::uint16_t, 8>(random_rig<float>(random, 300, 40, 12));
  REQUIRE(packed.weights.size() == 300);
  for (const auto& shares : packed.weights)
    REQUIRE(std::accumulate(shares.begin(), shares.end(), 0) == 65535);
}

TEST_CASE("a mesh splits into pieces that fit a palette and pose as before") {
  Random random(22);
  const SkinnedMesh mesh = random_rig<float>(random, 400, 60, 3);
  std::vector<glm::mat4> worlds(60);
  for (glm::mat4& world : worlds) world = random.motion(3);
  const std::vector<float> weights{0.5F, 1, 0};
  const auto whole = pose_on(mesh, worlds, weights);
  const std::vector<MeshPiece> pieces = *split_by_joints(mesh, 16);
  std::vector<int> seen(400);
  for (const MeshPiece& piece : pieces) {
    REQUIRE((piece.mesh.joints.size() <= 16 && build_skin(piece.mesh)));
    const auto posed = pose_on(piece.mesh, worlds, weights);
    for (std::size_t i = 0; i < piece.mesh.indices.size(); ++i) {
      const std::size_t triangle = piece.triangles[i / 3];
      REQUIRE(posed[piece.mesh.indices[i]] == whole[mesh.indices[3 * triangle + i % 3]]);
      ++seen[triangle];
    }
  }
  CHECK((seen == std::vector(400, 3) && pieces.size() <= 8));
  CHECK(split_by_joints(mesh, 2).error().code == ErrorCode::does_not_fit);
}
