// A Dog is made in another method and stays there.
class Xta {
    interface Pet {
        void speak();
    }

    static class Cat implements Pet {
        public void speak() {} // live
    }

    static class Dog implements Pet {
        public void speak() {} // dead exactly from xta vta
    }

    static void kennel() {
        new Dog();
    }

    public static void main(String[] args) {
        kennel();
        Pet mine = new Cat();
        mine.speak();
    }
}
