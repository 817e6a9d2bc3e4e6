# From the repository's root: docker build -f infra/Dockerfile -t sexton:0.1.0 .
FROM node:24-bookworm-slim AS build
WORKDIR /src
COPY . .
# For --version and the records. The build context has no .git.
ARG SEXTON_COMMIT
RUN npm ci --ignore-scripts --no-audit --no-fund && npm run build
RUN npm ci --ignore-scripts --no-audit --no-fund --omit=dev --workspaces=false

FROM node:24-bookworm-slim
WORKDIR /opt/sexton
COPY --from=build /src/node_modules node_modules
COPY --from=build /src/package.json package.json
COPY --from=build /src/examples examples
COPY --from=build /src/dist dist
RUN ln -s /opt/sexton/dist/sexton.js /usr/local/bin/sexton
# The image's own user, node. Kubernetes can verify runAsNonRoot only by a number.
USER 1000:1000
# On a large machine, Node.js 24 would take 100 MB more than this for new objects.
ENV NODE_OPTIONS=--max-semi-space-size=16
EXPOSE 7171
ENTRYPOINT ["sexton"]
CMD ["run"]
