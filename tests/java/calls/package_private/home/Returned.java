package home;

public class Returned extends away.Stranger {
    void returning() {} // live
}
