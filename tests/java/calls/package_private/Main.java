// A package-private method is overridden only from its package, or through a method that overrides it (JVMS 5.4.5).
class Main {
    public static void main(String[] args) {
        home.Base.call(new away.Stranger());
        home.Base.callWidened(new away.Heir());
        home.Base.callReturning(new home.Returned());
    }
}
