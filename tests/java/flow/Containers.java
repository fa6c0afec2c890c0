// Objects go through the JDK's collections, which call back into the program.
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;

class Containers {
    static class Key implements Comparable<Key> {
        public int hashCode() { return 1; } // live

        public boolean equals(Object other) { return true; } // live

        public int compareTo(Key other) { return 0; } // live
    }

    static class Value {
        void use() {} // live

        void unused() {} // dead
    }

    static void fill(Map<Key, Value> map) {
        map.put(new Key(), new Value());
    }

    static void drain(Map<Key, Value> map) {
        map.get(new Key()).use();
    }

    public static void main(String[] args) {
        Map<Key, Value> map = new HashMap<>();
        fill(map);
        drain(map);
        new TreeSet<>(map.keySet());
    }
}
