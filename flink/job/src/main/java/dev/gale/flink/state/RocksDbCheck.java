package dev.gale.flink.state;

import java.io.IOException;
import java.lang.reflect.Field;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.state.rocksdb.RocksDBKeyedStateBackend;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/**
 * Has RocksDB compare the checksums of the files that it was restored from. It would otherwise find
 * damage only when a tuple needs that block, and again after every restart.
 */
public final class RocksDbCheck {
  private RocksDbCheck() {}

  public static void verify(KeyedStateBackend<?> backend)
      throws IOException, ReflectiveOperationException {
    if (backend instanceof RocksDBKeyedStateBackend) {
      // Flink offers only a scan of every entry, which is far slower than reading the files.
      Field database = RocksDBKeyedStateBackend.class.getDeclaredField("db");
      database.setAccessible(true);
      try {
        ((RocksDB) database.get(backend)).verifyChecksum();
      } catch (RocksDBException e) {
        throw new DamageException("the saved state is damaged (" + e.getMessage() + ")");
      }
    }
  }
}
