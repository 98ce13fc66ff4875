# `quoth serve`, with the models built in, so that a container needs no network. See docs/indexing.md.
FROM python:3.11-slim

COPY . /tmp/quoth
RUN pip install --no-cache-dir '/tmp/quoth[serve,postgres]' && rm -rf /tmp/quoth

# The downloaded weights are removed in the layer that fetched them; only the built models stay.
ENV QUOTH_CACHE_DIR=/opt/quoth
RUN mkdir /tmp/build \
    && echo "This note gives the check a document to look at." > /tmp/build/note.txt \
    && HF_HOME=/tmp/build/hub \
        quoth doctor --fetch --corpus /tmp/build/note.txt --home /tmp/build/home \
    && rm -rf /tmp/build \
    && chmod -R a+rX /opt/quoth \
    && install -d -m 1777 /data

# Nothing depends on this id, so `docker run --user` may name any other.
USER 1000
ENV HOME=/tmp QUOTH_CORPUS=/corpus QUOTH_HOME=/data
WORKDIR /
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=2m --timeout=15s \
    CMD ["python", "-c", "import httpx; httpx.get('http://127.0.0.1:8000/health', timeout=12, trust_env=False).raise_for_status()"]
ENTRYPOINT ["quoth"]
CMD ["serve", "--host", "0.0.0.0"]
