package away;

public class Stranger extends home.Base {
    public void local() {} // dead

    void returning() {} // dead
}
