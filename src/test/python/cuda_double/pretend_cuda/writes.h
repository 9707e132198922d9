// What stands for Warp's writes to arrays on real threads. Its CPU atomics are plain arithmetic.
namespace pretend {

inline void before_write()
{
    if (auto wait = *meet)
        wait();
}

template <class... Arguments> void array_store(const Arguments&... arguments)
{
    before_write();
    wp::array_store(arguments...);
}

// Warp's own atomic takes this for an array, and so works on a copy of the element.
template <class T> struct Draft {
    static_assert(sizeof(T) == alignof(T), "the CUDA test double has real atomics only for scalars");

    const wp::array_t<T>& array;
    mutable T *element, read, changed;

    bool commit() const
    {
        return __atomic_compare_exchange(
            element, &read, &changed, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    }
};

template <class T, class... Indexes> T& index(const Draft<T>& draft, Indexes... indexes)
{
    draft.element = &wp::index(draft.array, indexes...);
    __atomic_load(draft.element, &draft.read, __ATOMIC_RELAXED);
    return draft.changed = draft.read;
}

#define PRETEND_ATOMIC(name) \
    template <class T, class... Rest> T name(const wp::array_t<T>& array, Rest... rest) \
    { \
        before_write(); \
        Draft<T> draft { array }; \
        do \
            wp::name(draft, rest...); \
        while (!draft.commit()); \
        return draft.read; \
    }

PRETEND_ATOMIC(atomic_add)
PRETEND_ATOMIC(atomic_sub)
PRETEND_ATOMIC(atomic_min)
PRETEND_ATOMIC(atomic_max)
PRETEND_ATOMIC(atomic_cas)
PRETEND_ATOMIC(atomic_exch)
PRETEND_ATOMIC(atomic_and)
PRETEND_ATOMIC(atomic_or)
PRETEND_ATOMIC(atomic_xor)

}
