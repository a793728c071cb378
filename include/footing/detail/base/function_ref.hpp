// A borrowed callback, so that what calls it is compiled once and not once for each lambda.
#pragma once

#include "config.hpp"

namespace footing::detail {

/// What a `Ref` can be made from. It leaves out `Ref` itself, which the copy constructor takes.
template <class F, class Ref, class... Args>
concept TargetOf = !std::same_as<std::remove_cvref_t<F>, Ref> && std::invocable<F&, Args&...>;

template <class Signature>
class FunctionRef;

/// Like C++26's `std::function_ref`. What it is made from must outlive it.
template <class R, class... Args>
class FunctionRef<R(Args...)> {
 public:
  template <TargetOf<FunctionRef, Args...> F>
  FunctionRef(F&& function) noexcept {  // NOLINT(bugprone-forwarding-reference-overload)
    using Pointer = std::remove_reference_t<F>*;
    if constexpr (std::is_function_v<std::remove_reference_t<F>>) {
      target_.function = reinterpret_cast<void (*)()>(&function);
      call_ = [](Target target, Args... args) {
        return static_cast<R>(reinterpret_cast<Pointer>(target.function)(args...));
      };
    } else {
      target_.object = std::addressof(function);
      call_ = [](Target target, Args... args) {
        return static_cast<R>((*static_cast<Pointer>(const_cast<void*>(target.object)))(args...));
      };
    }
  }

  R operator()(Args... args) const { return call_(target_, args...); }

 private:
  union Target {
    const void* object;
    void (*function)();
  };
  Target target_;
  R (*call_)(Target, Args...);
};

}  // namespace footing::detail
