# From the repository's root: docker build --file deploy/Dockerfile --tag weilu .
FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/weilu
ENV PATH=/opt/weilu/bin:$PATH PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
COPY requirements/run.txt /tmp/run.txt
RUN pip install --no-deps --requirement /tmp/run.txt
COPY . /source
RUN pip install --no-deps /source

FROM python:3.11-slim-bookworm
# espeak-ng is the voice of last resort.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends espeak-ng \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 --create-home weilu \
    && install --directory --owner weilu --mode 700 /var/lib/weilu /var/cache/weilu
COPY --from=build /opt/weilu /opt/weilu
ENV PATH=/opt/weilu/bin:$PATH WEILU_HOME=/var/lib/weilu WEILU_CACHE=/var/cache/weilu PYTHONUNBUFFERED=1
USER weilu
WORKDIR /var/lib/weilu
EXPOSE 8000
ENTRYPOINT ["weilu"]
CMD ["web", "--host", "0.0.0.0"]
