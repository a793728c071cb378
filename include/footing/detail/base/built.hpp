// How a built object holds its data.
#pragma once

#include "../../core/result.hpp"
#include "allocator.hpp"

namespace footing::detail {

/// The base of each public built type, such as `Ground`, and all that the engine sees of it. Copies
/// share the data. With none, the object is empty and every query misses.
///
/// Only the engine needs `Data` to be complete. It starts with a `MemoryResource* memory`, and has
/// `array_bytes()`.
template <class Data>
class Built {
  friend struct Access;
  std::shared_ptr<Data> data_;
};

/// The library's way into a built object.
struct Access {
  template <class Data>
  static const Data* data(const Built<Data>& object) noexcept {
    return object.data_.get();
  }

  /// A member of the data, or its default for an empty object.
  template <class Data, class Field>
  static Field field(const Built<Data>& object, Field Data::*member) noexcept {
    return object.data_ ? object.data_.get()->*member : Field{};
  }

  /// For the two kinds of data that change: a heightfield's ranges, and a world.
  template <class Data>
  static Data* changing(Built<Data>& object) noexcept {
    return object.data_.get();
  }

  /// Gives `object` new data in `memory`, or in the default resource, for its builder to fill.
  template <class Data>
  static Data& create(Built<Data>& object, MemoryResource* memory) {
    memory = or_default(memory);
    object.data_ = std::allocate_shared<Data>(Allocator<Data>(memory), Data{memory});
    return *object.data_;
  }

  /// The bytes that the object and its copies hold together.
  template <class Data>
  static std::size_t memory_bytes(const Built<Data>& object) noexcept {
    return object.data_ ? sizeof(Data) + object.data_->array_bytes() : 0;
  }

  /// What a builder gave, as the public type `Object`.
  template <class Object, class Data>
  static Result<Object> adopt(Result<Built<Data>> built) {
    if (!built) return built.error();
    Object object;
    static_cast<Built<Data>&>(object) = std::move(*built);
    return object;
  }
};

}  // namespace footing::detail
