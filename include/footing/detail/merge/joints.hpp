// The palette of a merge: which entries the parts share, and the rebake that lets them share more.
#pragma once

#include "../../skin/merge_types.hpp"
#include "../geometry/affine.hpp"
#include "../skin/mesh_checks.hpp"

namespace footing::detail::inline FOOTING_ISA {

inline Error in_part(Error error, std::size_t part) noexcept {
  error.part = part;
  return error;
}

template <Scalar T>
Fault joints_fault(const BasicSkinnedMesh<T>& mesh) noexcept {
  if (mesh.joints.empty() && !mesh.positions.empty()) {
    return Error{
        ErrorCode::missing_joints, 0, 0, 0,
        "the mesh has no joints, so its palette cannot be matched (fill SkinnedMesh::joints)"};
  }
  for (std::size_t j = 0; j < mesh.joints.size(); ++j) {
    if (is_finite(mesh.joints[j].inverse_bind)) continue;
    return Error{ErrorCode::not_finite, j, 0, 0,
                 "the inverse bind matrix of joint {index} holds a NaN or an infinity (was a zero "
                 "scale inverted?)"};
  }
  return std::nullopt;
}

/// Whether any vertex has weight on each joint.
template <Scalar T>
std::vector<std::uint8_t> used_joints(const BasicSkinnedMesh<T>& mesh) {
  std::vector<std::uint8_t> used(mesh.joints.size() + 1);
  for (const auto& [joint, weight] : mesh.influences) {
    used[magnitude_bits(weight) != 0 ? min_of<std::size_t>(joint, mesh.joints.size())
                                     : mesh.joints.size()] = 1;
  }
  used.pop_back();
  return used;
}

/// The top three rows of a matrix, with 0 0 0 1 under them.
template <Scalar T>
Mat4<double> affine_part(const Mat4<T>& m) noexcept {
  return {{Point3(m[0]), 0}, {Point3(m[1]), 0}, {Point3(m[2]), 0}, {Point3(m[3]), 1}};
}

/// Finds one inverse bind matrix for each node, and the transform that takes each part to them.
template <Scalar T>
class Rebaker {
 public:
  explicit Rebaker(std::span<const BasicSkinnedMesh<T>* const> meshes) : meshes_(meshes) {
    for (std::size_t p = 0; p < meshes.size(); ++p) {
      used_.push_back(used_joints(*meshes[p]));
      for_each_used(p, [&](std::size_t /*j*/, const BasicJoint<T>& joint) {
        users_[joint.node].push_back(p);
      });
    }
  }

  std::map<std::uint32_t, Mat4<T>> binds;

  /// Parts are taken breadth first over shared nodes, since two that share none may be tied by a
  /// third.
  Fault run(std::span<BasicMergedPart<T>> parts) {
    std::vector<bool> queued(meshes_.size());
    for (std::size_t start = 0; start < meshes_.size(); ++start) {
      if (queued[start]) continue;
      queued[start] = true;
      std::vector<std::size_t> queue{start};
      for (std::size_t next = 0; next < queue.size(); ++next) {
        const std::size_t p = queue[next];
        if (const Fault fault = fit(p, parts[p].transform)) return in_part(*fault, p);
        for_each_used(p, [&](std::size_t /*j*/, const BasicJoint<T>& joint) {
          for (const std::size_t user : std::exchange(users_[joint.node], {})) {
            if (!queued[user]) queue.push_back(user);
            queued[user] = true;
          }
        });
      }
    }
    return std::nullopt;
  }

 private:
  template <class Visit>
  void for_each_used(std::size_t p, Visit visit) const {
    for (std::size_t j = 0; j < used_[p].size(); ++j) {
      if (used_[p][j] != 0) visit(j, meshes_[p]->joints[j]);
    }
  }

  /// The determinant is held against the columns' sizes, so the unit of length does not matter.
  static bool invertible(const Mat4<double>& m) noexcept {
    const double volume = largest_magnitude(Point3(m[0])) * largest_magnitude(Point3(m[1])) *
                          largest_magnitude(Point3(m[2]));
    return abs_of(glm::determinant(m)) > volume * 1e-6 + 1e-200;
  }

  /// Whether `bind * transform` does to points within `reach` what `own` does, but for rounding.
  ///
  /// `size(m, r)` bounds the coordinates that `m` gives a point within r. Each side may be off by
  /// 32u of its own size. That is a tolerance for the roundings in the user's exporter, not a
  /// proof.
  static bool agrees(const Mat4<double>& bind, const Mat4<double>& transform,
                     const Mat4<double>& own, double reach) noexcept {
    const auto size = [](const Mat4<double>& m, double r) {
      return largest_magnitude(Point3(m[3])) +
             r * (largest_magnitude(Point3(m[0])) + largest_magnitude(Point3(m[1])) +
                  largest_magnitude(Point3(m[2])));
    };
    return size(bind * transform - own, reach) <=
           32 * roundoff<T> * (size(own, reach) + size(bind, size(transform, reach)));
  }

  /// Takes part `p`'s transform from the first of its nodes that has a matrix already, gives one to
  /// each that has none, and checks them all.
  Fault fit(std::size_t p, Mat4<T>& out) {
    double reach = 0;
    for (const Vec3<T>& position : meshes_[p]->positions)
      reach = max_of<double>(reach, in_range(position) ? largest_magnitude(position) : 0);
    for (const BasicMorph<T>& morph : meshes_[p]->morphs) {
      for (const Vec3<T>& offset : morph.offsets)
        reach = max_of<double>(reach, largest_magnitude(offset));
    }
    Mat4<double> transform(1);
    bool chosen = false;
    for_each_used(p, [&](std::size_t /*j*/, const BasicJoint<T>& joint) {
      const auto found = binds.find(joint.node);
      if (chosen || found == binds.end() || !invertible(affine_part(found->second))) return;
      if (found->second != joint.inverse_bind)
        transform = glm::inverse(affine_part(found->second)) * affine_part(joint.inverse_bind);
      chosen = true;
    });
    Fault fault;
    for_each_used(p, [&](std::size_t j, const BasicJoint<T>& joint) {
      const Mat4<double> own = affine_part(joint.inverse_bind);
      const bool moves = transform != Mat4<double>(1) && invertible(transform);
      const Mat4<T>& bind =
          binds
              .try_emplace(joint.node,
                           moves ? Mat4<T>(own * glm::inverse(transform)) : joint.inverse_bind)
              .first->second;
      if (fault || (is_finite(bind) && in_range(transform) &&
                    agrees(affine_part(bind), transform, own, reach)))
        return;
      fault = Error{ErrorCode::not_rebakable, j, static_cast<double>(joint.node), 0,
                    "joint {index}, on node {value}, was bound in a pose that no one transform "
                    "takes to the other parts' (merge without rebake)"};
    });
    if (!fault) out = Mat4<T>(transform);
    return fault;
  }

  std::span<const BasicSkinnedMesh<T>* const> meshes_;
  std::vector<std::vector<std::uint8_t>> used_;
  std::map<std::uint32_t, std::vector<std::size_t>> users_;
};

/// Fills the merged joints, and each part's `joints` and `transform`.
template <Scalar T>
Fault merge_joints(std::span<const BasicSkinnedMesh<T>* const> meshes, const MergeOptions& options,
                   BasicMergedMesh<T>& merged) {
  Rebaker<T> rebaker(options.rebake ? meshes : meshes.first(0));
  if (const Fault fault = rebaker.run(merged.parts)) return fault;
  std::vector<BasicJoint<T>>& joints = merged.mesh.joints;
  const auto before = [](const BasicJoint<T>& a, const BasicJoint<T>& b) {
    if (a.node != b.node) return a.node < b.node;
    const T* p = &a.inverse_bind[0].x;
    const T* q = &b.inverse_bind[0].x;
    return std::lexicographical_compare(p, p + 16, q, q + 16);
  };
  Pool pool;
  using Entry = std::pair<const BasicJoint<T>, std::uint32_t>;
  std::map<BasicJoint<T>, std::uint32_t, decltype(before), Allocator<Entry>> entries(
      before, Allocator<Entry>(pool.memory));
  for (std::size_t p = 0; p < meshes.size(); ++p) {
    const auto used =
        options.drop_unused_joints ? used_joints(*meshes[p]) : std::vector<std::uint8_t>();
    std::vector<std::uint32_t>& places = merged.parts[p].joints;
    places.assign(meshes[p]->joints.size(), dropped_joint);
    std::uint32_t guess = 0;
    for (std::size_t j = 0; j < places.size(); ++j) {
      if (!used.empty() && used[j] == 0) continue;
      BasicJoint<T> joint = meshes[p]->joints[j];
      if (options.rebake)
        joint.inverse_bind =
            rebaker.binds.try_emplace(joint.node, joint.inverse_bind).first->second;
      // Parts mostly list one skeleton in one order, so the entry after the last is tried first.
      if (guess >= joints.size() || joints[guess].node != joint.node ||
          joints[guess].inverse_bind != joint.inverse_bind) {
        guess = entries.try_emplace(joint, static_cast<std::uint32_t>(joints.size())).first->second;
        if (guess == joints.size()) joints.push_back(joint);
      }
      places[j] = guess++;
    }
    if (joints.size() > max_joints) {
      return in_part(
          {ErrorCode::over_limit, max_joints, static_cast<double>(joints.size()), max_joints,
           "it brings the joints to {value}, over the limit of {limit} (drop unused joints, or "
           "rebake)"},
          p);
    }
  }
  return std::nullopt;
}

}  // namespace footing::detail::inline FOOTING_ISA
