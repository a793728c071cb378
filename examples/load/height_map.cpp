#include "height_map.hpp"

#include <charconv>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>

#include <stb_image.h>

#include "file.hpp"

namespace demo {
namespace {

constexpr std::size_t max_samples = std::size_t{8193} * 8193;

HeightMap read_png(const std::filesystem::path& path, const std::string& bytes) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto length =
      static_cast<int>(std::min<std::size_t>(bytes.size(), std::numeric_limits<int>::max()));
  int width = 0;
  int height = 0;
  int channels = 0;
  if (!bytes.starts_with("\x89PNG") ||
      stbi_info_from_memory(data, length, &width, &height, &channels) == 0)
    throw FileError(path, "it is not a PNG, or its header is damaged");
  HeightMap map{static_cast<std::size_t>(width), static_cast<std::size_t>(height), {}};
  if (map.columns * map.rows > max_samples)
    throw FileError(path, "it has more than 8193 by 8193 samples (cut it into tiles)");
  const std::unique_ptr<stbi_us, void (*)(void*)> pixels(
      stbi_load_16_from_memory(data, length, &width, &height, &channels, 0), stbi_image_free);
  if (!pixels) throw FileError(path, "the PNG cannot be read (is the file cut off?)");
  // stb widens an 8-bit sample by repeating it.
  const int shift = stbi_is_16_bit_from_memory(data, length) != 0 ? 0 : 8;
  map.samples.resize(map.columns * map.rows);
  for (std::size_t i = 0; i < map.samples.size(); ++i) {
    const stbi_us* pixel = pixels.get() + i * static_cast<std::size_t>(channels);
    if (channels >= 3 && (pixel[0] != pixel[1] || pixel[0] != pixel[2]))
      throw FileError(path,
                      "it is in colour, and a height map must be grey (export it as 16-bit grey)");
    map.samples[i] = static_cast<std::uint16_t>(pixel[0] >> shift);
  }
  return map;
}

/// The first COLUMNSxROWS in a text.
std::optional<HeightMap> size_in(const std::string& text) {
  const char* end = text.data() + text.size();
  for (const char* at = text.data(); at < end; ++at) {
    HeightMap map;
    at = std::from_chars(at, end, map.columns).ptr;
    if (map.columns > 0 && at < end && (*at == 'x' || *at == 'X') &&
        std::from_chars(at + 1, end, map.rows).ec == std::errc() && map.rows > 0)
      return map;
    if (at == end) break;
  }
  return std::nullopt;
}

HeightMap read_raw(const std::filesystem::path& path, const std::string& bytes,
                   const std::string& size) {
  const std::size_t count = bytes.size() / 2;
  const auto side = static_cast<std::size_t>(std::lround(std::sqrt(count)));
  const auto given = size_in(size.empty() ? path.stem().string() : size);
  if (!given && (!size.empty() || 2 * side * side != bytes.size()))
    throw FileError(path, "its size is not known (give --map-size COLUMNSxROWS, as in 513x257)");
  HeightMap map = given.value_or(HeightMap{side, side, {}});
  if (map.columns > count || map.rows > count || 2 * map.columns * map.rows != bytes.size()) {
    throw FileError(path, "its " + std::to_string(bytes.size()) + " bytes are not " +
                              std::to_string(map.columns) + " by " + std::to_string(map.rows) +
                              " 16-bit samples (is --map-size right, or the file cut off?)");
  }
  map.samples.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    map.samples[i] = static_cast<std::uint16_t>(static_cast<unsigned char>(bytes[2 * i]) |
                                                static_cast<unsigned char>(bytes[2 * i + 1]) << 8);
  }
  return map;
}

}  // namespace

bool is_height_map(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".png" || extension == ".r16" || extension == ".raw";
}

HeightMap read_height_map(const std::filesystem::path& path, const std::string& bytes,
                          const std::string& size) {
  return extension_of(path) == ".png" ? read_png(path, bytes) : read_raw(path, bytes, size);
}

}  // namespace demo
