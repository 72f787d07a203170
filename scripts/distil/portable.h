// What lets each kernel run on a GPU under nvcc, and slowly on a CPU under any other compiler, where it can be checked.
// No thread of a kernel waits for another, so a loop can stand in for them.

#pragma once

#include <cstdint>
#include <cstdlib>
#include <cstring>

#ifdef __CUDACC__

#define DEVICE __device__
using Stream = cudaStream_t;

template <class Work> __global__ void spread(int64_t count, Work work) {
    const int64_t index = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (index < count) work(uint32_t(index));
}

// Calls `work` with each index below `count`. Returns 0, or the number of an error.
template <class Work> int launch(Stream stream, int64_t count, Work work) {
    constexpr int THREADS = 128;
    if (count > 0) spread<<<(count + THREADS - 1) / THREADS, THREADS, 0, stream>>>(count, work);
    return cudaGetLastError();
}

DEVICE inline int count(uint64_t bits) { return __popcll(bits); }
DEVICE inline int first(uint64_t bits) { return __ffsll(bits) - 1; }
DEVICE inline uint64_t swap_bytes(uint64_t bits) {
    return uint64_t(__byte_perm(bits, 0, 0x0123)) << 32 | __byte_perm(bits >> 32, 0, 0x0123);
}
DEVICE inline uint32_t add_halves(uint32_t a, uint32_t b) { return __vadd2(a, b); }
DEVICE inline int fetch_add(int *sum, int term) { return atomicAdd(sum, term); }
DEVICE inline void add_four(float *sums, const float *terms) {
#if __CUDA_ARCH__ >= 900
    atomicAdd(reinterpret_cast<float4 *>(sums), make_float4(terms[0], terms[1], terms[2], terms[3]));
#else
    for (int i = 0; i < 4; i++) atomicAdd(sums + i, terms[i]);
#endif
}

#else

#define DEVICE
using Stream = void *;

template <class Work> int launch(Stream, int64_t count, Work work) {
    for (int64_t index = 0; index < count; index++) work(uint32_t(index));
    return 0;
}

inline int count(uint64_t bits) { return __builtin_popcountll(bits); }
inline int first(uint64_t bits) { return __builtin_ffsll(bits) - 1; }
inline uint64_t swap_bytes(uint64_t bits) { return __builtin_bswap64(bits); }
inline uint32_t add_halves(uint32_t a, uint32_t b) {
    return ((a + b) & 0xffff) | ((a & 0xffff0000) + (b & 0xffff0000));
}
inline int fetch_add(int *sum, int term) { return (*sum += term) - term; }
inline void add_four(float *sums, const float *terms) {
    for (int i = 0; i < 4; i++) sums[i] += terms[i];
}

#endif

// Numbers that are loaded or stored in one access.
template <class T, int N> struct alignas(N * sizeof(T)) Pack {
    T at[N];
};

template <class To, class From> DEVICE inline To bit_cast(const From &from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

// A bfloat16 is the upper half of a float.
DEVICE inline float from_bfloat(uint16_t bits) { return bit_cast<float>(uint32_t(bits) << 16); }
DEVICE inline uint16_t to_bfloat(float value) { return (bit_cast<uint32_t>(value) + 0x8000) >> 16; }

DEVICE inline int clamp(int value, int low, int high) { return value < low ? low : value > high ? high : value; }
