// Native copies move elements between arrays of different types.
import java.util.Arrays;

class ArrayCopies {
    static class Copied {
        void use() {} // live
    }

    static class Grown {
        void use() {} // live
    }

    static void fill(Copied[] target) {
        System.arraycopy(new Object[] {new Copied()}, 0, target, 0, 1);
    }

    static Grown[] grow() {
        return Arrays.copyOf(new Object[] {new Grown()}, 2, Grown[].class);
    }

    public static void main(String[] args) {
        Copied[] target = new Copied[1];
        fill(target);
        target[0].use();
        grow()[0].use();
    }
}
