# A blindhand server. See docs/guides/deploy.md.
FROM python:3.11-bookworm AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/blindhand && /opt/blindhand/bin/pip install --no-cache-dir .
RUN BLINDHAND_CACHE=/opt/blindhand/cache /opt/blindhand/bin/python -P -c \
    "from blindhand.cards.library.served import compile_library; compile_library()" \
    && chmod -R a+rX /opt/blindhand/cache

FROM python:3.11-slim-bookworm
COPY --from=build /opt/blindhand /opt/blindhand
COPY server/healthcheck.py /opt/blindhand/healthcheck.py
ENV PATH=/opt/blindhand/bin:$PATH \
    BLINDHAND_CACHE=/opt/blindhand/cache \
    BLINDHAND_HOST=0.0.0.0
USER 10001:10001
EXPOSE 50051 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=20s \
    CMD ["python", "/opt/blindhand/healthcheck.py"]
ENTRYPOINT ["blindhand"]
CMD ["serve"]
