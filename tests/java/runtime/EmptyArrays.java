// An array that starts empty and grows by copying keeps what is stored in it.
import java.util.Arrays;

class EmptyArrays {
    interface Pet {
        void speak();
    }

    static class Cat implements Pet {
        public void speak() {} // live
    }

    static class Fish implements Pet {
        public void speak() {} // live
    }

    static class Dog implements Pet {
        public void speak() {} // dead from pta
    }

    static final Pet[] NONE = {};

    public static void main(String[] args) {
        Pet[] mine = Arrays.copyOf(NONE, 1);
        Pet[] yours = Arrays.copyOf(NONE, 1);
        mine[0] = new Cat();
        yours[0] = new Dog();
        mine[0].speak();

        Pet[] tank = new Pet[args.length > 5 ? 0 : 1];
        tank[0] = new Fish();
        tank[0].speak();
    }
}
