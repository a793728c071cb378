// How a built object holds its data.
#pragma once

#include "../../core/memory.hpp"

namespace footing::detail {

template <class E>
using Array = std::vector<E, Allocator<E>>;

template <class... E>
std::size_t bytes_of(const Array<E>&... arrays) noexcept {
  return (... + (arrays.capacity() * sizeof(E)));
}

/// Data that copies share. With none, the object is empty and always misses.
template <class Data>
class Built {
 public:
  /// The bytes that the object and its copies hold together.
  [[nodiscard]] std::size_t memory_bytes() const noexcept {
    return data_ ? sizeof(Data) + data_->array_bytes() : 0;
  }

 private:
  friend struct Access;
  std::shared_ptr<Data> data_;
};

/// The library's way into a built object.
struct Access {
  template <class Data>
  static const Data* data(const Built<Data>& object) noexcept {
    return object.data_.get();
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
    const auto data = std::allocate_shared<Data>(Allocator<Data>(memory), Data{memory});
    object.data_ = data;
    return *data;
  }
};

}  // namespace footing::detail
