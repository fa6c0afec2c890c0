// A thread-local value hangs from the current thread, which the JVM made.
class ThreadLocals {
    static class Stored {
        void use() {} // live
    }

    static class Initial {
        void use() {} // live
    }

    static final ThreadLocal<Stored> STORED = new ThreadLocal<>();
    static final ThreadLocal<Initial> INITIAL = ThreadLocal.withInitial(Initial::new);

    static void store() {
        STORED.set(new Stored());
    }

    public static void main(String[] args) {
        store();
        STORED.get().use();
        INITIAL.get().use();
    }
}
