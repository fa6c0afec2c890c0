// Nothing makes a Dog. CHA does not look; RTA does.
class Rta {
    interface Pet {
        void speak();
    }

    static class Cat implements Pet {
        public void speak() {} // live
    }

    static class Dog implements Pet {
        public void speak() {} // dead exactly from rta
    }

    public static void main(String[] args) {
        Pet mine = new Cat();
        mine.speak();
    }
}
