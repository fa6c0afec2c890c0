// java.lang.reflect.Array makes arrays, and reads and writes their elements.
import java.lang.reflect.Array;

class ReflectiveArrays {
    static class Written {
        void use() {} // live
    }

    static class Read {
        void use() {} // live
    }

    static class Nested {
        void use() {} // live
    }

    static Object written() {
        Object array = Array.newInstance(Written.class, 1);
        Array.set(array, 0, new Written());
        return array;
    }

    static Object toRead() {
        return new Read[] {new Read()};
    }

    static void fill(Nested[][] grid) {
        grid[0][0] = new Nested();
    }

    public static void main(String[] args) {
        ((Written[]) written())[0].use();
        ((Read) Array.get(toRead(), 0)).use();
        Nested[][] grid = (Nested[][]) Array.newInstance(Nested.class, 1, 1);
        fill(grid);
        grid[0][0].use();
    }
}
