// A visitor finds its methods by a constant prefix.
// java: MethodNameParts Leaf
class MethodNameParts {
    public void visitLeaf() {} // live

    public void leaveLeaf() {} // dead from rta

    void dispatch(String kind) throws ReflectiveOperationException {
        getClass().getMethod("visit" + kind).invoke(this);
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        new MethodNameParts().dispatch(args[0]);
    }
}
