// Goes into the device's build of a module. `schedule.py` fills in the Schedule.
namespace pretend {

constexpr size_t LANES = 256;

struct Schedule {
    size_t blocks, first_block, block_step;
    size_t worker, workers;
    size_t lane_mask;
    const unsigned char* lanes;
    void (*volatile* meet)();

    size_t start_of(size_t turn) const { return (first_block + turn * block_step) % blocks * LANES; }
    size_t lane(size_t turn) const { return lanes[turn] ^ lane_mask; }
};

static void (*volatile* meet)();

// It lies right after the launch's bounds.
template <class Bounds> Schedule begin(const Bounds* bounds)
{
    Schedule schedule = *reinterpret_cast<const Schedule*>(bounds + 1);
    meet = schedule.meet;
    return schedule;
}

}

#define PRETEND_EACH_THREAD \
    if (const pretend::Schedule _s = pretend::begin(dim); true) \
        for (size_t _block = 0; _block < _s.blocks; ++_block) \
            for (size_t _lane = _s.worker, _start = _s.start_of(_block); _lane < pretend::LANES; \
                 _lane += _s.workers) \
                if (const size_t task_index = _start + _s.lane(_lane); task_index < dim->size)
