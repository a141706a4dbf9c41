# From the project's root: docker build -f docker/Dockerfile -t rangefinder .
FROM debian:12-slim AS build
COPY . /source
RUN /source/run build && cpack --config /source/build/CPackConfig.cmake

FROM debian:12-slim
COPY --from=build /source/build/rangefinder_*.deb /tmp/
RUN apt-get update && apt-get install -y --no-install-recommends /tmp/rangefinder_*.deb curl && rm -rf /var/lib/apt/lists/* /tmp/*.deb
RUN useradd --system --uid 7411 rangefinder && install -d -o rangefinder -m 700 /data
USER rangefinder
VOLUME /data
EXPOSE 7411
HEALTHCHECK CMD ["curl", "--fail", "--silent", "http://127.0.0.1:7411/api/health"]
ENTRYPOINT ["rangefinder"]
CMD ["serve", "--data", "/data", "--listen", "0.0.0.0"]
