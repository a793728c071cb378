// A stack of plain values whose room is allocated once, and not touched until it is used.
#pragma once

#include "allocator.hpp"

namespace footing::detail {

template <class E>
class FixedStack {
  static_assert(std::is_trivially_destructible_v<E>);

 public:
  FixedStack() = default;
  FixedStack(std::size_t capacity, MemoryResource* memory)
      : memory_(or_default(memory)),
        data_(Allocator<E>(memory_).allocate(capacity)),
        capacity_(capacity) {}
  FixedStack(FixedStack&& other) noexcept { swap(other); }
  FixedStack& operator=(FixedStack&& other) noexcept {
    FixedStack(std::move(other)).swap(*this);
    return *this;
  }
  ~FixedStack() {
    if (data_ != nullptr) Allocator<E>(memory_).deallocate(data_, capacity_);
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }
  [[nodiscard]] std::size_t room() const noexcept { return capacity_ - size_; }
  [[nodiscard]] std::size_t bytes() const noexcept { return capacity_ * sizeof(E); }
  [[nodiscard]] std::span<E> span() const noexcept { return {data_, size_}; }
  E& operator[](std::size_t i) const noexcept { return data_[i]; }

  // Callers see to it that there is room.
  void resize(std::size_t size) noexcept { size_ = size; }
  /// Adds `count` elements that are not set, and returns the first.
  E* grow(std::size_t count) noexcept { return data_ + std::exchange(size_, size_ + count); }

 private:
  void swap(FixedStack& other) noexcept {
    std::swap(memory_, other.memory_);
    std::swap(data_, other.data_);
    std::swap(capacity_, other.capacity_);
    std::swap(size_, other.size_);
  }

  MemoryResource* memory_ = nullptr;
  E* data_ = nullptr;
  std::size_t capacity_ = 0;
  std::size_t size_ = 0;
};

}  // namespace footing::detail
