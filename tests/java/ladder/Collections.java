// Two levels of object sensitivity keep the JDK's own collections apart.
// calligraph: --main Collections --depth 2
class Collections {
    interface Pet {
        void speak();
    }

    static class Cat implements Pet {
        public void speak() {} // live
    }

    static class Dog implements Pet {
        public void speak() {} // dead exactly from kobj
    }

    public static void main(String[] args) {
        java.util.List<Pet> mine = new java.util.ArrayList<>();
        java.util.List<Pet> yours = new java.util.ArrayList<>();
        mine.add(new Cat());
        yours.add(new Dog());
        mine.get(0).speak();

        java.util.Map<String, Pet> home = new java.util.HashMap<>();
        java.util.Map<String, Pet> away = new java.util.HashMap<>();
        home.put("cat", new Cat());
        away.put("dog", new Dog());
        home.get("cat").speak();
    }
}
