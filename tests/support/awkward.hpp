// Legal levels that defeat grids and trees, at any size.
#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "random.hpp"

namespace support {

struct AwkwardLevel {
  const char* name;
  std::size_t full_size;  ///< The size that the benchmark shows, after a tenth of it.
  std::vector<footing::Triangle> (*make)(std::size_t size);
};

/// `make(i, share)` gives triangle i, where share runs from 0 to 1. Each is turned to face up.
template <class Make>
std::vector<footing::Triangle> each_triangle(std::size_t count, Make make) {
  std::vector<footing::Triangle> all(count);
  for (std::size_t i = 0; i < count; ++i) {
    footing::Triangle& t = all[i] = make(i, static_cast<float>(i) / static_cast<float>(count));
    if (glm::cross(glm::dvec3(t.b - t.a), glm::dvec3(t.c - t.a)).y < 0) std::swap(t.b, t.c);
  }
  return all;
}

inline std::vector<footing::Triangle> moved_terrain(std::size_t count, float cell,
                                                    const glm::vec3& to) {
  Random random(17);
  std::vector<footing::Triangle> all =
      terrain(static_cast<std::size_t>(std::lround(std::sqrt(count / 2))), random);
  for (footing::Triangle& t : all) t = {t.a * cell + to, t.b * cell + to, t.c * cell + to};
  return all;
}

inline const std::array<AwkwardLevel, 8> awkward_levels{{
    {"slivers, side by side", 1'000'000,
     [](std::size_t size) {
       return each_triangle(
           size, [width = 900.0F / static_cast<float>(size)](std::size_t /*i*/, float share) {
             return footing::Triangle{
                 {1000 * share, 0, 0}, {1000 * share + 700, 3, 1000}, {1000 * share + width, 0, 0}};
           });
     }},
    {"slivers, every way", 1'000'000,
     [](std::size_t size) {
       Random random(18);
       return each_triangle(size, [&random](std::size_t i, float /*share*/) {
         glm::vec3 from{random.between(0, 1000), random.between(0, 9), 0};
         glm::vec3 to{random.between(0, 1000), random.between(0, 9), 1000};
         for (glm::vec3* end : {&from, &to})
           *end = i % 2 == 0 ? *end : glm::vec3(end->z, end->y, end->x);
         return footing::Triangle{from, to, from + glm::vec3(i % 2 == 0, 0, i % 2) * 0.002F};
       });
     }},
    {"a fan", 100'000,
     [](std::size_t size) {
       const auto rim = [size](std::size_t i) {
         const double angle =
             6.283185307179586 * static_cast<double>(i % size) / static_cast<double>(size);
         return glm::vec3(100 * std::sin(angle), 0, 100 * std::cos(angle));
       };
       return each_triangle(size, [&rim](std::size_t i, float /*share*/) {
         return footing::Triangle{{0, 9, 0}, rim(i), rim(i + 1)};
       });
     }},
    {"floors over each other", 10'000,
     [](std::size_t size) {
       return each_triangle(2 * size, [](std::size_t i, float /*share*/) {
         const std::size_t floor = i / 2;
         const float y = 3 * static_cast<float>(floor);
         return footing::Triangle{
             {0, y, 0}, {20, y, 20}, i % 2 == 0 ? glm::vec3(0, y, 20) : glm::vec3(20, y, 0)};
       });
     }},
    {"a dense room in a 100 km plain", 500'000,
     [](std::size_t size) {
       std::vector<footing::Triangle> all = moved_terrain(size, 0.02F, {100, 1, 100});
       all.push_back({{-5e4, 0, -5e4}, {-5e4, 0, 5e4}, {5e4, 0, 5e4}});
       all.push_back({{-5e4, 0, -5e4}, {5e4, 0, 5e4}, {5e4, 0, -5e4}});
       return all;
     }},
    {"two islands 1e9 apart", 500'000,
     [](std::size_t size) {
       std::vector<footing::Triangle> all = moved_terrain(size / 2, 1, {0, 0, 0});
       for (const footing::Triangle& t : moved_terrain(size / 2, 1024, {1e9F, 0, 1e9F}))
         all.push_back(t);
       return all;
     }},
    {"copies of one triangle", 100'000,
     [](std::size_t size) {
       return std::vector<footing::Triangle>(size, {{0, 0, 0}, {1, 2, 9}, {9, 1, 1}});
     }},
    {"plain terrain", 10'000'000,
     [](std::size_t size) {
       return moved_terrain(size, 1, {0, 0, 0});
     }},
}};

}  // namespace support
