// Two calls share a static method.
class CallSites {
    interface Pet {
        void speak();
    }

    static class Cat implements Pet {
        public void speak() {} // live
    }

    static class Dog implements Pet {
        public void speak() {} // dead exactly from mcfa kcfa cpa
    }

    static Pet groom(Pet pet) {
        return pet;
    }

    public static void main(String[] args) {
        groom(new Dog());
        groom(new Cat()).speak();
    }
}
