// A borrowed callback, so that what calls it is compiled once and not once for each lambda.
#pragma once

#include "config.hpp"

namespace footing::detail {

template <class Signature>
class FunctionRef;

template <class R, class... Args>
class FunctionRef<R(Args...)> {
 public:
  template <std::invocable<Args...> F>
  FunctionRef(const F& function) noexcept
      : function_(&function), call_([](const void* erased, Args... args) -> R {
          return (*static_cast<const F*>(erased))(args...);
        }) {}

  R operator()(Args... args) const { return call_(function_, args...); }

 private:
  const void* function_;
  R (*call_)(const void*, Args...);
};

}  // namespace footing::detail
