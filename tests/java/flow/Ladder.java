// CHA takes every subclass for a receiver, RTA every allocated one, XTA those that can reach the caller.
class Ladder {
    interface Pet {
        void speak();
    }

    static class Cat implements Pet {
        public void speak() {} // live
    }

    static class Dog implements Pet {
        public void speak() {} // dead exactly from xta
    }

    static class Fish implements Pet {
        public void speak() {} // dead exactly from rta
    }

    static void stray() { // live
        new Dog();
    }

    static void unused() { // dead
        new Fish();
    }

    public static void main(String[] args) {
        stray();
        Pet mine = new Cat();
        mine.speak();
    }
}
