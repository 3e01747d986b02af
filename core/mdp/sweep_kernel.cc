#include "core/mdp/sweep_kernel.h"

#include <algorithm>
#include <cmath>

#include "core/compute/denormals.h"
#include "core/compute/huge_pages.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/mdp/sweep_kernel.cc"
#include "hwy/foreach_target.h"
// Highway's other headers must come after that one.
#include "hwy/contrib/math/math-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace ird::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, kLanes>;
using Vec = hn::Vec<Tag>;

// Every array here has a vector per entry, with a lane for each weight vector.
constexpr size_t kWidth = hn::MaxLanes(Tag());
HWY_INLINE Vec Get(const double* array, size_t i) { return Load(Tag(), array + i * kWidth); }
HWY_INLINE void Put(double* array, size_t i, Vec x) { Store(x, Tag(), array + i * kWidth); }
HWY_INLINE void Increase(double* array, size_t i, Vec x) { Put(array, i, Add(Get(array, i), x)); }

struct Arrays {
  double* rewards;  // By term.
  double* scales;   // By step.
  double* visits;   // By state and run.
  double* flow;
  double* next_flow;
};

// Deterministic moves make the backup linear in z = exp(V): z_t(s) = Σ_a exp(r(s, a)) z_t+1(s'),
// with no exp or log per state. Each step is rescaled so that the largest z it reads is 1. A step's
// record holds z_t and then, if there are several runs, each run's share of z_t. A template
// argument of 0 means that the value is known only at run time.
template <size_t kRuns, size_t kRunLength>
class ExpDomain {
 public:
  ExpDomain(const SweepLayout& layout, const Arrays& arrays) : layout_(layout), arrays_(arrays) {
    const size_t terms = layout.term_features.rows();
    shift_ = Get(arrays.rewards, 0);
    for (size_t i = 1; i < terms; ++i) shift_ = Max(shift_, Get(arrays.rewards, i));
    for (size_t i = 0; i < terms; ++i) {
      Put(arrays.rewards, i, hn::Exp(Tag(), Sub(Get(arrays.rewards, i), shift_)));
    }
    Put(arrays.scales, layout.horizon, Set(Tag(), 1));
    total_flow_ = Zero(Tag());
  }

  static constexpr double kFinalValue = 1;
  size_t record_size() const { return layout_.reach.states.size() * (kRuns == 1 ? 1 : 1 + runs()); }

  void Backward(int step, const double* HWY_RESTRICT later, double* HWY_RESTRICT record) const {
    const size_t runs = this->runs(), length = run_length(), states = layout_.reach.Within(step);
    const int32_t* next = layout_.transitions.next_states.data();
    const int32_t* terms = layout_.terms.data();
    const double* factors = arrays_.rewards;
    double* shares = record + layout_.reach.states.size() * kWidth;
    const Vec scale = Get(arrays_.scales, step + 1);
    Vec largest = Zero(Tag());
    for (size_t state = 0, slot = 0; state < states; ++state) {
      Vec z = Zero(Tag());
      for (size_t run = 0; run < runs; ++run, ++slot, next += length) {
        Vec sum = Get(later, next[0]);
#pragma GCC unroll 4
        for (size_t i = 1; i < length; ++i) sum = Add(sum, Get(later, next[i]));
        const Vec share = Mul(Mul(sum, scale), Get(factors, terms[slot]));
        if (kRuns != 1) Put(shares, slot, share);
        z = run == 0 ? share : Add(z, share);
      }
      Put(record, state, z);
      largest = Max(largest, z);
    }
    Put(arrays_.scales, step, Div(Set(Tag(), 1), largest));
  }

  // The forward flow is scaled so that flow × z is a state's occupancy.
  Vec Start(const double* values, double* flow) const {
    Vec log_partition = Mul(shift_, Set(Tag(), layout_.horizon));
    for (int step = 1; step < layout_.horizon; ++step) {
      log_partition = Sub(log_partition, hn::Log(Tag(), Get(arrays_.scales, step)));
    }
    for (size_t state = 0; state < layout_.initial.size(); ++state) {
      const Vec chance = Set(Tag(), layout_.initial[state]);
      log_partition = MulAdd(chance, hn::Log(Tag(), Get(values, state)), log_partition);
      Put(flow, state, Div(chance, Get(values, state)));
    }
    return log_partition;
  }

  // `flow` is by state at step 0, and from then on holds what each run of actions sent at the step
  // before. Gathering that takes a third of the stores that scattering would.
  void Forward(int step, const double* HWY_RESTRICT record, const double* HWY_RESTRICT flow,
               double* HWY_RESTRICT next_flow) {
    const size_t runs = this->runs(), states = layout_.reach.Within(step);
    const uint32_t* ends = layout_.source_ends.data();
    const int32_t* sources = layout_.sources.data();
    const int32_t* terms = layout_.terms.data();
    const double* factors = arrays_.rewards;
    const double* shares = kRuns == 1 ? record : record + layout_.reach.states.size() * kWidth;
    double* visits = arrays_.visits;
    const Vec scale = Get(arrays_.scales, step + 1);
    const auto four = [&](size_t i) HWY_ATTR {
      return Add(Add(Get(flow, sources[i]), Get(flow, sources[i + 1])),
                 Add(Get(flow, sources[i + 2]), Get(flow, sources[i + 3])));
    };
    Vec total = total_flow_;
    for (size_t state = 0, slot = 0, i = 0; state < states; ++state) {
      Vec here = step == 0 ? Get(flow, state) : four(i);
      for (i += 4; step > 0 && i < ends[state]; i += 4) here = Add(here, four(i));
      total = Add(total, here);
      for (size_t run = 0; run < runs; ++run, ++slot) {
        Put(visits, slot, MulAdd(here, Get(shares, slot), Get(visits, slot)));
        Put(next_flow, slot, Mul(here, Mul(scale, Get(factors, terms[slot]))));
      }
    }
    total_flow_ = total;
  }

  // An underflow loses about 1e-308 of z, and so flow × 1e-308 of the occupancy. NaN fails too.
  bool IsExact() const { return AllTrue(Tag(), Lt(total_flow_, Set(Tag(), 1e280))); }

 private:
  size_t runs() const { return kRuns != 0 ? kRuns : layout_.runs; }
  size_t run_length() const { return kRunLength != 0 ? kRunLength : layout_.run_length; }

  const SweepLayout& layout_;
  Arrays arrays_;
  Vec shift_;
  Vec total_flow_;
};

// Computes V_t(s) = log Σ_a exp(r(s, a) + E[V_t+1(s')]) directly. A step's record holds V_t and
// then the policy.
class LogDomain {
 public:
  LogDomain(const SweepLayout& layout, const Arrays& arrays) : layout_(layout), arrays_(arrays) {}

  static constexpr double kFinalValue = 0;
  size_t record_size() const { return layout_.reach.states.size() * (1 + layout_.actions); }

  // In three passes over a block of states, so that the long exp and log of one state overlap with
  // the next one's.
  void Backward(int step, const double* HWY_RESTRICT later, double* HWY_RESTRICT record) const {
    constexpr size_t kBlock = 32;
    const size_t actions = layout_.actions, states = layout_.reach.Within(step);
    double* policy = record + layout_.reach.states.size() * kWidth;
    for (size_t first = 0; first < states; first += kBlock) {
      const size_t last = std::min(first + kBlock, states);
      for (size_t state = first; state < last; ++state) {
        Put(record, state, Advantages(state, later, policy));
      }
      for (size_t row = first * actions; row < last * actions; ++row) {
        Put(policy, row, hn::Exp(Tag(), Get(policy, row)));
      }
      for (size_t state = first; state < last; ++state) {
        double* weights = policy + state * actions * kWidth;
        Vec sum = Zero(Tag());
        for (size_t a = 0; a < actions; ++a) sum = Add(sum, Get(weights, a));
        const Vec inverse = Div(Set(Tag(), 1), sum);
        for (size_t a = 0; a < actions; ++a) Put(weights, a, Mul(Get(weights, a), inverse));
        Increase(record, state, hn::Log(Tag(), sum));
      }
    }
  }

  Vec Start(const double* values, double* flow) const {
    Vec log_partition = Zero(Tag());
    for (size_t state = 0; state < layout_.initial.size(); ++state) {
      Put(flow, state, Set(Tag(), layout_.initial[state]));
      log_partition = MulAdd(Get(flow, state), Get(values, state), log_partition);
    }
    return log_partition;
  }

  void Forward(int step, const double* HWY_RESTRICT record, double* HWY_RESTRICT flow,
               double* HWY_RESTRICT next_flow) const {
    const size_t runs = layout_.runs, length = layout_.run_length;
    const size_t states = layout_.reach.Within(step);
    const uint32_t* starts = layout_.transitions.row_starts.data();
    const int32_t* next = layout_.transitions.next_states.data();
    const double* chances = layout_.transitions.probabilities.data();
    const double* policy = record + layout_.reach.states.size() * kWidth;
    for (size_t state = 0, slot = 0, row = 0, i = 0; state < states; ++state) {
      const Vec here = Get(flow, state);
      Put(flow, state, Zero(Tag()));
      for (size_t run = 0; run < runs; ++run, ++slot) {
        Vec visits = Get(arrays_.visits, slot);
        for (size_t a = 0; a < length; ++a, ++row) {
          const Vec onward = Mul(here, Get(policy, row));
          visits = Add(visits, onward);
          for (const size_t end = starts[row + 1]; i < end; ++i) {
            Put(next_flow, next[i],
                MulAdd(onward, Set(Tag(), chances[i]), Get(next_flow, next[i])));
          }
        }
        Put(arrays_.visits, slot, visits);
      }
    }
  }

  static bool IsExact() { return true; }

 private:
  // Returns the state's largest Q, and writes each action's Q - max Q to `policy`.
  HWY_INLINE Vec Advantages(size_t state, const double* later, double* policy) const {
    const size_t actions = layout_.actions, runs = layout_.runs, length = layout_.run_length;
    const uint32_t* starts = layout_.transitions.row_starts.data();
    const int32_t* next = layout_.transitions.next_states.data();
    const double* chances = layout_.transitions.probabilities.data();
    Vec best = Set(Tag(), -HUGE_VAL);
    for (size_t run = 0, row = state * actions, i = starts[row]; run < runs; ++run) {
      const Vec reward = Get(arrays_.rewards, layout_.terms[state * runs + run]);
      for (size_t a = 0; a < length; ++a, ++row) {
        Vec q = reward;
        for (const size_t end = starts[row + 1]; i < end; ++i) {
          q = MulAdd(Set(Tag(), chances[i]), Get(later, next[i]), q);
        }
        Put(policy, row, q);
        best = Max(best, q);
      }
    }
    for (size_t row = state * actions; row < (state + 1) * actions; ++row) {
      Put(policy, row, Sub(Get(policy, row), best));
    }
    return best;
  }

  const SweepLayout& layout_;
  Arrays arrays_;
};

// The sweep for as many of the kLanes weight vectors as fit in one SIMD vector, from `lane` on.
class Sweep {
 public:
  enum class Result { kExact, kUnderflow, kInterrupted };

  Sweep(const SweepLayout& layout, const Context& context, SweepBuffers& buffers, size_t lane)
      : layout_(layout), context_(context), buffers_(buffers), lane_(lane) {}

  template <typename Domain>
  Result Run(double* log_partition) {
    Arrays arrays = Prepare();
    Domain domain(layout_, arrays);
    const int horizon = layout_.horizon;
    const size_t values = layout_.reach.states.size() * kWidth;
    const size_t record = domain.record_size() * kWidth;
    const int length = SegmentLength(horizon, record * sizeof(double));
    const int segments = (horizon + length - 1) / length;
    const Eigen::Index needed = length * record + segments * values;
    if (buffers_.tape.size() < needed) {
      if (!context_.MakeRoom(needed * sizeof(double)).ok()) return Result::kInterrupted;
      buffers_.tape.resize(needed);
      AdviseHugePages(buffers_.tape.data(), needed * sizeof(double));
    }
    double* records = buffers_.tape.data();
    double* checkpoints = records + length * record;  // The values at the end of each segment.

    std::fill_n(checkpoints + (segments - 1) * values, values, Domain::kFinalValue);
    for (int segment = segments - 1; segment >= 0; --segment) {
      if (!Record(domain, segment * length, length, checkpoints + segment * values)) {
        return Result::kInterrupted;
      }
      if (segment > 0) std::copy_n(records, values, checkpoints + (segment - 1) * values);
    }
    StoreU(domain.Start(records, arrays.flow), Tag(), log_partition + lane_);
    for (int step = 0; step < horizon; ++step) {
      if (step > 0 && step % length == 0 &&
          !Record(domain, step, length, checkpoints + step / length * values)) {
        return Result::kInterrupted;
      }
      domain.Forward(step, records + step % length * record, arrays.flow, arrays.next_flow);
      if (!domain.IsExact()) return Result::kUnderflow;
      std::swap(arrays.flow, arrays.next_flow);
    }
    Collect(arrays);
    return Result::kExact;
  }

 private:
  Arrays Prepare() {
    const size_t terms = layout_.term_features.rows(), states = layout_.reach.states.size();
    const size_t slots = layout_.terms.size(), steps = layout_.horizon + 1;
    const size_t flows = layout_.deterministic ? std::max(slots + 1, states) : states;
    buffers_.scratch.setZero((terms + steps + slots + 2 * flows) * kWidth);
    Arrays arrays{.rewards = buffers_.scratch.data()};
    arrays.scales = arrays.rewards + terms * kWidth;
    arrays.visits = arrays.scales + steps * kWidth;
    arrays.flow = arrays.visits + slots * kWidth;
    arrays.next_flow = arrays.flow + flows * kWidth;
    const double* rewards = buffers_.rewards.data() + lane_;
    for (size_t i = 0; i < terms; ++i) Put(arrays.rewards, i, Load(Tag(), rewards + i * kLanes));
    return arrays;
  }

  // Fills the tape with the segment that starts at step `first`. False if interrupted.
  template <typename Domain>
  bool Record(const Domain& domain, int first, int length, const double* later) {
    const int64_t work = std::ssize(layout_.transitions.next_states) * kWidth;
    for (int step = std::min(first + length, layout_.horizon) - 1; step >= first; --step) {
      double* record = buffers_.tape.data() + (step - first) * domain.record_size() * kWidth;
      domain.Backward(step, later, record);
      later = record;
      if (!buffers_.pacer.Check(context_, work).ok()) return false;
    }
    return true;
  }

  void Collect(const Arrays& arrays) {
    for (size_t slot = 0; slot < layout_.terms.size(); ++slot) {
      double* sum = buffers_.visits.data() + layout_.terms[slot] * size_t{kLanes} + lane_;
      Store(Add(Load(Tag(), sum), Get(arrays.visits, slot)), Tag(), sum);
    }
  }

  const SweepLayout& layout_;
  const Context& context_;
  SweepBuffers& buffers_;
  size_t lane_;
};

Sweep::Result RunInExpDomain(Sweep& sweep, const SweepLayout& layout, double* log_partition) {
  if (layout.run_length == 1) return sweep.Run<ExpDomain<0, 1>>(log_partition);
  if (layout.run_length == 4 && layout.runs == 1) return sweep.Run<ExpDomain<1, 4>>(log_partition);
  if (layout.run_length == 4) return sweep.Run<ExpDomain<0, 4>>(log_partition);
  return sweep.Run<ExpDomain<0, 0>>(log_partition);
}

bool SweepAllLanes(const SweepLayout& layout, const Context& context, SweepBuffers& buffers,
                   double* log_partition) {
  for (size_t lane = 0; lane < kLanes; lane += kWidth) {
    Sweep sweep(layout, context, buffers, lane);
    Sweep::Result result = layout.deterministic ? RunInExpDomain(sweep, layout, log_partition)
                                                : Sweep::Result::kUnderflow;
    if (result == Sweep::Result::kUnderflow) result = sweep.Run<LogDomain>(log_partition);
    if (result == Sweep::Result::kInterrupted) return false;
  }
  return true;
}

}  // namespace ird::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ird {

HWY_EXPORT(SweepAllLanes);

int SegmentLength(int horizon, int64_t step_bytes) {
  constexpr int64_t kTapeBytes = 12 << 20;  // Beyond the cache, computing twice is no slower.
  const auto root = static_cast<int64_t>(std::sqrt(horizon));
  return static_cast<int>(std::clamp<int64_t>(kTapeBytes / step_bytes, root, horizon));
}

bool RunSweepKernel(const SweepLayout& layout, const Context& context, SweepBuffers& buffers,
                    LaneValues& log_partition) {
  const FlushDenormals flush;
  buffers.visits.setZero(buffers.rewards.rows(), kLanes);
  return HWY_DYNAMIC_DISPATCH(SweepAllLanes)(layout, context, buffers, log_partition.data());
}

}  // namespace ird
#endif
