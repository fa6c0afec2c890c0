// A default method that makes a lambda from a lambda, in a loop, has no end of contexts unless they are flat.
import java.util.function.Function;

class ComposedLambdas {
    interface Pet {
        void speak();
    }

    static class Cat implements Pet {
        public void speak() {} // live
    }

    static class Dog implements Pet {
        public void speak() {} // dead from kcfa
    }

    public static void main(String[] args) {
        Pet stray = new Dog();
        Function<Pet, Pet> groom = pet -> pet;
        for (int round = 0; round < 3; round++) {
            groom = groom.andThen(pet -> pet);
        }
        groom.apply(new Cat()).speak();
    }
}
