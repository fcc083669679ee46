package snakedoop.daemons;

import java.io.IOException;
import java.util.Map;
import javax.servlet.Filter;
import javax.servlet.FilterChain;
import javax.servlet.FilterConfig;
import javax.servlet.ServletException;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.http.FilterContainer;
import org.apache.hadoop.http.FilterInitializer;

/**
 * Refuses HTTP requests other than GET and HEAD. Hadoop 3 has no switch for WebHDFS, and simple
 * authentication lets any caller name itself the superuser.
 */
public final class ReadOnlyPages extends FilterInitializer implements Filter {
  @Override
  public void initFilter(FilterContainer container, Configuration conf) {
    container.addGlobalFilter("read-only", ReadOnlyPages.class.getName(), Map.of());
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    String method = ((HttpServletRequest) request).getMethod();
    if (method.equals("GET") || method.equals("HEAD")) {
      chain.doFilter(request, response);
    } else {
      ((HttpServletResponse) response)
          .sendError(HttpServletResponse.SC_FORBIDDEN, "These pages are read-only");
    }
  }

  @Override
  public void init(FilterConfig config) {}

  @Override
  public void destroy() {}
}
