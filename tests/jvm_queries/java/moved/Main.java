package moved;

/** Code that only an unresolved site reaches brings a live object to a live call. */
public class Main {
    interface Pet {
        void speak();
    }

    static class Cat implements Pet {
        public void speak() {}
    }

    static class Dog implements Pet {
        public void speak() {}
    }

    interface Greeter {
        void accept(Cat cat);
    }

    static Pet stray = new Dog();

    static void greet(Pet pet) {
        if (pet instanceof Dog) {
            stray = null;
        }
        pet.speak();
    }

    public static class Plugin {
        static {
            greet(stray);
        }
    }

    public static void main(String[] arguments) throws Exception {
        greet(new Cat());
        Class.forName(arguments[0]);
        Greeter speak = Cat::speak;
        speak.accept(null);
    }
}
