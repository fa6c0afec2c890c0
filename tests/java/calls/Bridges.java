// Generic and covariant overrides are reached through the compiler's bridges.
// live: Bridges$TextSink.accept:(Ljava/lang/Object;)V Bridges$TextSource.get:()Ljava/lang/Object;
// dead: Bridges$Direct.get:()Ljava/lang/Number;
class Bridges {
    interface Sink<T> {
        void accept(T value);
    }

    static class TextSink implements Sink<String> {
        public void accept(String value) {} // live
    }

    abstract static class Source {
        abstract Object get();
    }

    static class TextSource extends Source {
        String get() { return ""; } // live
    }

    interface Counter {
        Number get();
    }

    static class Direct implements Counter {
        public Integer get() { return 1; } // live
    }

    public static void main(String[] args) {
        Sink<String> sink = new TextSink();
        Source source = new TextSource();
        sink.accept((String) source.get());
        new Direct().get();
    }
}
