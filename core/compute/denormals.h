// Probabilities that fade over many steps become denormal, and many x86 processors take a hundred
// times as long over those.
#pragma once

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace ird {

// While this object lives, denormal results on this thread are rounded to zero.
class FlushDenormals {
#ifdef __SSE__
 public:
  FlushDenormals() { _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON); }
  FlushDenormals(const FlushDenormals&) = delete;
  ~FlushDenormals() { _MM_SET_FLUSH_ZERO_MODE(before_); }

 private:
  unsigned before_ = _MM_GET_FLUSH_ZERO_MODE();
#else
 public:
  FlushDenormals() {}  // Provided, so that a variable of this type does not count as unused.
#endif
};

}  // namespace ird
