// A method reference boxes its result, so an object appears that no instruction of the program makes.
class Boxing {
    interface Source {
        Comparable<Short> get();
    }

    static class Listener implements java.util.function.Function<Object, Object> {
        public Object apply(Object value) { return value; } // live
    }

    static short primitive() { return 1; } // live

    public static void main(String[] args) {
        Source source = Boxing::primitive;
        ((Short) source.get()).describeConstable().map(new Listener());
    }
}
