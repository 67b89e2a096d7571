package dev.gale.serialized;

import dev.gale.bridge.RefusedException;
import jakarta.xml.bind.DatatypeConverter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.util.Map;
import java.util.regex.Pattern;
import javax.security.auth.kerberos.KerberosTicket;

/**
 * Storm 2.8.3's AutoTGT deserializes whatever a credential holds, so that whoever may upload one
 * could run code in the topology's workers.
 */
public final class KerberosTickets {
  private static final String KEY = "TGT";
  private static final Pattern OF_A_TICKET =
      Pattern.compile(
          "javax\\.security\\.auth\\.kerberos\\.(KerberosTicket|KerberosPrincipal|KeyImpl)|java\\.util\\.Date|\\[[BZ]"
              + "|(\\[L)?java\\.net\\.Inet[46]?Address;?");
  private static final ObjectInputFilter LIMITS =
      ObjectInputFilter.Config.createFilter(
          "maxdepth=10;maxrefs=1000;maxarray=262144;maxbytes=1048576");

  private KerberosTickets() {}

  /** Refuses credentials whose ticket holds any other object. */
  public static void check(Map<String, String> credentials) {
    String ticket = credentials.get(KEY);
    if (ticket != null && !isTicket(ticket)) {
      throw new RefusedException("The credential " + KEY + " is no Kerberos ticket.");
    }
  }

  private static boolean isTicket(String text) {
    try (var in = new TicketInput(DatatypeConverter.parseBase64Binary(text))) {
      return in.readObject() instanceof KerberosTicket;
    } catch (IOException | ClassNotFoundException | RuntimeException unreadable) {
      return false;
    }
  }

  /** The workers' own reader, since another could be led to see other classes than they will. */
  private static final class TicketInput extends ObjectInputStream {
    TicketInput(byte[] bytes) throws IOException {
      super(new ByteArrayInputStream(bytes));
      setObjectInputFilter(LIMITS);
    }

    /** A ClassNotFoundException would not stop the reading. */
    @Override
    protected Class<?> resolveClass(ObjectStreamClass type)
        throws IOException, ClassNotFoundException {
      if (!OF_A_TICKET.matcher(type.getName()).matches()) {
        throw new InvalidClassException(type.getName());
      }
      return super.resolveClass(type);
    }

    @Override
    protected Class<?> resolveProxyClass(String[] interfaces) throws IOException {
      throw new InvalidClassException("a proxy");
    }
  }
}
