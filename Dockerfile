FROM python:3.12-slim

COPY requirements.lock /tmp/
RUN pip install --no-cache-dir -r /tmp/requirements.lock
COPY . /tmp/carmel
RUN pip install --no-cache-dir --no-deps /tmp/carmel \
    && rm -r /tmp/carmel \
    && useradd --create-home carmel \
    && install -d -m 700 -o carmel /data

USER carmel
ENV CARMEL_HOME=/data
RUN carmel prepare
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["carmel"]
CMD ["serve", "--host", "0.0.0.0"]
