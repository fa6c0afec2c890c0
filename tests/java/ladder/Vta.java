// The Dog is in another variable of the same method.
class Vta {
    interface Pet {
        void speak();
    }

    static class Cat implements Pet {
        public void speak() {} // live
    }

    static class Dog implements Pet {
        public void speak() {} // dead exactly from vta
    }

    public static void main(String[] args) {
        Pet stray = new Dog();
        Pet mine = new Cat();
        mine.speak();
    }
}
