// An array has Object's methods, is Cloneable and Serializable, and keeps its elements when cloned.
import java.io.Serializable;

class ArrayReceivers {
    static class Item {
        void use() {} // live

        protected Object clone() { return this; } // dead from xta
    }

    static Serializable make() {
        return new Item[] {new Item()};
    }

    static void consume(Cloneable array) {
        array.hashCode();
        ((Item[]) array).clone()[0].use();
    }

    public static void main(String[] args) {
        consume((Cloneable) make());
        new int[1].clone().getClass();
    }
}
