# The workflow's own image, with a KDC in it and with Hadoop set to trust only that.
ARG IMAGE
FROM ${IMAGE}
USER root
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      krb5-kdc krb5-admin-server krb5-user
COPY . /kerberos
RUN cp /kerberos/krb5.conf /etc/krb5.conf && chown -R hadoop /kerberos
USER hadoop
# Tasks do not inherit the daemons' ticket, so they have only their job's tokens.
ENV KRB5_KDC_PROFILE=/kerberos/krb5.conf KRB5CCNAME=/kerberos/daemons.ticket PATH=$PATH:/usr/sbin
RUN bash /kerberos/secure.sh
CMD ["sh", "-c", "krb5kdc && kinit -k -t /kerberos/keytab hadoop/localhost && exec start-cluster"]
