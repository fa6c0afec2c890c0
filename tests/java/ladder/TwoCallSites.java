// Two calls share a method that calls another, which takes two sites of context.
// calligraph: --main TwoCallSites --depth 2
class TwoCallSites {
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

    static Pet visit(Pet pet) {
        return groom(pet);
    }

    public static void main(String[] args) {
        visit(new Dog());
        visit(new Cat()).speak();
    }
}
