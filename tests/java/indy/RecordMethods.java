// A record's toString, hashCode and equals call those of its components, but not its accessors.
class RecordMethods {
    static class Part {
        public String toString() { return ""; } // live

        public int hashCode() { return 1; } // live

        public boolean equals(Object other) { return true; } // live
    }

    record Pair(long wide, Part part) {
        public Part part() { return part; } // dead from rta
    }

    static Pair make() {
        return new Pair(1, new Part());
    }

    public static void main(String[] args) {
        make().toString();
        make().hashCode();
        make().equals(make());
    }
}
