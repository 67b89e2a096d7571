package dev.gale.legacy;

import com.esotericsoftware.kryo.Kryo;
import java.util.Map;
import org.apache.storm.serialization.IKryoDecorator;
import org.apache.storm.serialization.SerializationFactory;

/** Since Storm 2.8.6, a Kryo decorator may take the topology's config. */
public final class LaterKryo {
  private LaterKryo() {}

  /** The later form of {@link IKryoDecorator}. */
  public interface ConfTaking {
    void decorate(Kryo kryo, Map<String, Object> conf);
  }

  @SuppressWarnings("unchecked") // Kryo's context is a raw map.
  @Filters(in = SerializationFactory.class, within = "getKryo", resultOf = "getKryo")
  public static Kryo keepConf(Kryo kryo, String builtFor, Map<String, Object> conf) {
    kryo.getContext().put(ConfTaking.class, conf);
    return kryo;
  }

  @SuppressWarnings("unchecked") // As above.
  @Bridges(in = IKryoDecorator.class, until = "3.x")
  public static void decorate(ConfTaking decorator, Kryo kryo) {
    decorator.decorate(kryo, (Map<String, Object>) kryo.getContext().get(ConfTaking.class));
  }
}
