// Static, bound, unbound, interface, super, private and varargs references.
class MethodReferences {
    interface Action {
        void act();
    }

    interface With<T> {
        void act(T value);
    }

    interface Ignored {
        void ignore();
    }

    interface Face {
        void viaInterface();
    }

    static class Base {
        void bound() {} // dead from rta

        void unbound() {} // dead from rta

        void viaSuper() {} // live
    }

    static class Derived extends Base implements Face {
        void bound() {} // live

        void unbound() {} // live

        void viaSuper() {} // dead

        public void viaInterface() {} // live

        private void secret() {} // live

        Action[] own() {
            return new Action[] {super::viaSuper, this::secret};
        }
    }

    static void plain() {} // live

    static void varargs(Object... values) {} // live

    static void neverCalled() {} // dead

    static Action bound() {
        Base base = new Derived();
        return base::bound;
    }

    public static void main(String[] args) {
        Ignored ignored = MethodReferences::neverCalled;
        for (Action action : new Action[] {MethodReferences::plain, MethodReferences::varargs, bound()}) {
            action.act();
        }
        for (Action action : new Derived().own()) {
            action.act();
        }
        With<Base> unbound = Base::unbound;
        unbound.act(new Derived());
        With<Face> viaInterface = Face::viaInterface;
        viaInterface.act(new Derived());
    }
}
