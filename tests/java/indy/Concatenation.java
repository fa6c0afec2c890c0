// Concatenation calls toString on its operands, and makes a string.
class Concatenation {
    static class Shown {
        public String toString() { return "shown"; } // live
    }

    static class NeverMade {
        public String toString() { return "never"; } // dead from rta
    }

    static class Listener implements java.util.function.Function<String, Object> {
        public Object apply(String text) { return text; } // live
    }

    public static void main(String[] args) {
        (args.length + " and " + new Shown() + 1.5).transform(new Listener());
    }
}
