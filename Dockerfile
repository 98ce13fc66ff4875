# `quoth serve`, with the encoders built in, so that a container needs no network. See docs/server.md.
FROM python:3.11-slim

COPY . /tmp/quoth
RUN pip install --no-cache-dir '/tmp/quoth[serve,postgres]' \
    && rm -rf /tmp/quoth \
    && useradd --create-home --uid 1000 quoth \
    && install -d -o quoth /data

USER quoth
WORKDIR /home/quoth
RUN mkdir /tmp/sample \
    && echo "This note gives the check a document to look at." > /tmp/sample/note.txt \
    && quoth doctor --fetch --corpus /tmp/sample --home /tmp/sample/home \
    && rm -rf /tmp/sample

ENV QUOTH_CORPUS=/corpus QUOTH_HOME=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=2m --timeout=15s \
    CMD ["python", "-c", "import httpx; httpx.get('http://127.0.0.1:8000/health', timeout=12, trust_env=False).raise_for_status()"]
ENTRYPOINT ["quoth"]
CMD ["serve", "--host", "0.0.0.0"]
