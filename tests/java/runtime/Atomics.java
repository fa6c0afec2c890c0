// The JDK's concurrent classes store by Unsafe or VarHandle what plain instructions then load.
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;

class Atomics {
    static class Swapped {
        void use() {} // live
    }

    static class Mapped {
        void use() {} // live
    }

    static class Queued {
        void use() {} // live
    }

    static class Indexed {
        void use() {} // live
    }

    static class Updated {
        void use() {} // live
    }

    static class Computed {
        void use() {} // live
    }

    static class Accumulated {
        void use() {} // live
    }

    final AtomicReference<Swapped> reference = new AtomicReference<>();
    final ConcurrentHashMap<String, Mapped> map = new ConcurrentHashMap<>();
    final ConcurrentLinkedQueue<Queued> queue = new ConcurrentLinkedQueue<>();
    final AtomicReferenceArray<Indexed> array = new AtomicReferenceArray<>(1);
    volatile Updated updated;
    volatile Computed computed;
    volatile Accumulated accumulated;

    void fill() {
        reference.compareAndSet(null, new Swapped());
        map.put("key", new Mapped());
        queue.add(new Queued());
        array.set(0, new Indexed());
        AtomicReferenceFieldUpdater.newUpdater(Atomics.class, Updated.class, "updated").set(this, new Updated());
        AtomicReferenceFieldUpdater.newUpdater(Atomics.class, Computed.class, "computed")
            .updateAndGet(this, old -> new Computed());
        AtomicReferenceFieldUpdater.newUpdater(Atomics.class, Accumulated.class, "accumulated")
            .getAndAccumulate(this, new Accumulated(), (old, given) -> given);
    }

    void drain() {
        reference.get().use();
        map.get("key").use();
        queue.poll().use();
        array.get(0).use();
        updated.use();
        computed.use();
        accumulated.use();
    }

    public static void main(String[] args) {
        Atomics atomics = new Atomics();
        atomics.fill();
        atomics.drain();
    }
}
