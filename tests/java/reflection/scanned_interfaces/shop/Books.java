package shop;

public interface Books extends data.Repositories.Repository {
    default void open() {} // live
}
